"""The live loop: cards, decisions and the queue, on a real or a virtual clock."""
