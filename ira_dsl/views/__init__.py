"""Results as people and other programs read them: text, JUnit and HTML."""
