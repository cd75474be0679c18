"""The People page, on which owners invite people and end their access."""

from urllib.parse import urljoin

import streamlit as st

from review_app.errors import Refused
from review_app.ledger.access import Role
from review_app.web.components import row, show
from review_app.web.visit import Visit, action_button, attempt

_ROLES = {
    Role.REVIEWER: "Reviewer: judges blind, and sees nothing else",
    Role.OWNER: "Owner: sees and decides everything",
}
_INVITED = "invited"


def show_page(visit: Visit) -> None:
    """Draw the list of people with the forms below it, or the offer to turn on logins."""
    desk = visit.desk
    show("heading", "People", "Access holds for every benchmark of this workspace.")
    if not visit.visitor.logged_in:
        show("turning_on_logins", desk.author, visit.address("login"))
        return
    people, access = desk.people(), desk.access.in_words()
    show("table", [("Name", "Role", "Access"), *((p.name, p.role, access[p.name]) for p in people)], 3)
    _show_inviting(visit)
    if others := [person.name for person in people if not person.revoked and person.name != desk.author]:
        show("subheading", "End someone's access", "It ends at once, in open pages too. Their verdicts stay.")
        with row():
            name = st.selectbox(
                "Whose access", others, None, key="revoke", placeholder="Choose a name", width=260
            )
            done = f"{name} no longer has access. Their verdicts stay."
            action_button(
                "Revoke", lambda: desk.revoke(name or ""), done, key=f"revoke/{name}", disabled=not name
            )


def _show_inviting(visit: Visit) -> None:
    def invite() -> None:
        if role == Role.REVIEWER and desk.person_name(name) == desk.author:
            raise Refused("You would no longer be an owner. Ask another owner to change your role.")
        st.session_state[_INVITED] = desk.invite(name, role)

    desk, token = visit.desk, st.session_state.get(_INVITED)
    show("subheading", "Invite someone", "A new link also changes a role, or logs you in on another device.")
    # Each link clears the form, so that the next person does not get this one's role.
    with (
        st.form(f"invite/{hash(token)}", border=False),
        row(),
    ):
        name = st.text_input("Name", width=260)
        role = st.selectbox(
            "Role", _ROLES, None, _ROLES.__getitem__, placeholder="Reviewer, or the role they have", width=360
        )
        if st.form_submit_button("Make a link", type="primary"):
            attempt(invite, "The link is ready to copy.")
            st.rerun()
    if token and (invited := desk.access.invitee(token)):
        show(
            "notice",
            f"Send this to {invited.name}. It logs them in as {invited.role}, once, within 72 hours.",
        )
        origin = next(iter(visit.server.origins), str(st.context.url))
        st.code(urljoin(origin, f"/invite/{token}"), language=None, wrap_lines=True)
        if not visit.server.is_shared:
            show(
                "notice",
                "Only this machine reaches the desk. "
                "To let others in, start the desk with --url or --host: docs/team.md has the steps.",
                "doubt",
            )
