"""Who may use the desk: inviting people, and ending their access."""

from urllib.parse import urlsplit

import streamlit as st

from review_app.errors import Refused
from review_app.ledger.access import Role
from review_app.ledger.events import person_name
from review_app.web.components import show
from review_app.web.visit import Visit, attempt

_ROLES = {
    None: "Reviewer, or the role they have",
    Role.REVIEWER: "Reviewer: judges blind, and sees nothing else",
    Role.OWNER: "Owner: sees and decides everything",
}
_INVITED = "invited"


def show_page(visit: Visit) -> None:
    show("heading", "People", "Access holds for every benchmark of this workspace.")
    if not visit.visitor.logged_in:
        return show("turning_on_logins", visit.visitor.name, visit.address("login"))
    people, access = visit.desk.people(), visit.desk.access.in_words()
    show("table", [("Name", "Role", "Access"), *((p.name, p.role, access[p.name]) for p in people)], 3)
    _show_inviting(visit)
    if others := [
        person.name for person in people if not person.revoked and person.name != visit.visitor.name
    ]:
        _show_revoking(visit, others)
    return None


def _show_inviting(visit: Visit) -> None:
    show("subheading", "Invite someone", "A new link also changes a role, or logs you in on another device.")
    # Each link clears the form, so that the next person does not get this one's role.
    with (
        st.form(f"invite/{hash(st.session_state.get(_INVITED))}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Name", width=260)
        role = st.selectbox(
            "Role", list(_ROLES)[1:], None, _ROLES.__getitem__, placeholder=_ROLES[None], width=360
        )
        pressed = st.form_submit_button("Make a link", type="primary")

    def invite() -> None:
        if role == Role.REVIEWER and person_name(name) == visit.visitor.name:
            raise Refused("You would no longer be an owner. Ask another owner to change your role.")
        st.session_state[_INVITED] = visit.desk.invite(name, role)

    if pressed:
        attempt(invite, "The link is ready to copy.")
        st.rerun()
    if (token := st.session_state.get(_INVITED)) and (invited := visit.desk.access.invitee(token)):
        show(
            "notice",
            f"Send this to {invited.name}. It logs them in as {invited.role}, once, within 72 hours.",
        )
        here = urlsplit(str(st.context.url))
        origin = next(iter(visit.server.origins), f"{here.scheme}://{here.netloc}")
        st.code(f"{origin}/invite/{token}", language=None, wrap_lines=True)
        if not visit.server.is_shared:
            how = "To let others in, start the desk with --url or --host: docs/team.md has the steps."
            show("notice", f"Only this machine reaches the desk. {how}", "doubt")


def _show_revoking(visit: Visit, names: list[str]) -> None:
    show("subheading", "End someone's access", "It ends at once, in open pages too. Their verdicts stay.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Whose access", names, None, key="revoke", placeholder="Choose a name", width=260)
        if st.button("Revoke", key=visit.key("revoke", name), disabled=name is None) and name:
            attempt(lambda: visit.desk.revoke(name), f"{name} no longer has access. Their verdicts stay.")
            st.rerun()
