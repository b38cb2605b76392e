"""Icons, themes and word lists that ship with NewsVol."""
