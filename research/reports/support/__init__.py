"""Whether a source says what a sentence says: its words, its figures, its company and its time."""
