ls Letters
