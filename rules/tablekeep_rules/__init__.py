"""The rules of the three games and the files that hold them. No Qt here."""
