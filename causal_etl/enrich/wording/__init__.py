"""The English that the rules know, kept in the data files of this folder, and the means to find it in a text."""
