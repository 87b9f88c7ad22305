"""From text to relations. Nothing here needs torch."""
