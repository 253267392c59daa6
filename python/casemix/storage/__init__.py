"""What casemix keeps in the user's project: seeds and model cards. docs/stored-files.md has the formats."""
