"""What workbooks, text documents and slide decks have in common."""
