"""Results as documents, shown alike on a terminal, in a notebook, a report and the page."""
