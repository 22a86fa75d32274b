-- Before each edit, a hook asks who else has just edited the file.
CREATE INDEX touches_by_file ON touches (term, at);
