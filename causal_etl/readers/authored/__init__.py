"""What people write in an editor: Word, RTF and Markdown."""
