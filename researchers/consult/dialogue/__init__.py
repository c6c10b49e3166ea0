"""Turn a message in a conversation into a question that stands by itself."""
