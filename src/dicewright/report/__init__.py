"""Tables, charts and exports, from plain data. Nothing here works out odds."""
