"""The page of `jmemcheck dump`, made from the JSON that the command prints."""
