"""The Help menu: the search, the glossary's examples, the manual and the list of keys."""
