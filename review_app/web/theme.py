"""The desk's colours and type. `reports/templates/tokens.css` derives the rest from them."""

_SHARED: dict[str, object] = {
    "baseFontSize": 15,
    "baseRadius": "6px",
    "headingFontSizes": ["1.75rem", "1.15rem", "1.05rem"],
    "showWidgetBorder": True,
    "linkUnderline": False,
}
_LIGHT_AND_DARK = {
    "primaryColor": ("#3b4fc4", "#6f82f0"),
    "linkColor": ("#3b4fc4", "#94a3f8"),
    "backgroundColor": ("#fdfdfc", "#13161d"),
    "secondaryBackgroundColor": ("#f4f5f7", "#1c212b"),
    "textColor": ("#1b2230", "#e4e7ee"),
    "borderColor": ("#dfe1e6", "#2f3542"),
    "greenColor": ("#177445", "#4fc487"),
    "redColor": ("#c2362f", "#f2827a"),
    "orangeColor": ("#a8620a", "#e9b054"),
    "violetColor": ("#8540b8", "#c698ec"),
}

THEME = {f"theme.{name}": value for name, value in _SHARED.items()} | {
    f"theme.{mode}.{name}": colour
    for name, colours in _LIGHT_AND_DARK.items()
    for mode, colour in zip(("light", "dark"), colours, strict=True)
}
