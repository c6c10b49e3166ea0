"""What a piece of English refers to: its words, names, periods and figures. No Django."""
