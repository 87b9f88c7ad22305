"""What turns extracted relations into the analyst's views: companies, figures, stories and feedback."""
