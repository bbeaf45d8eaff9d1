"""A reader and a writer per file format. `catalogue` lists them; `reading` and `writing` run them."""
