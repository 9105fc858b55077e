"""The prompt editor: its form, its buttons, and the errands it sends to workers."""
