"""Topic models behind one interface, and the measures of their quality."""
