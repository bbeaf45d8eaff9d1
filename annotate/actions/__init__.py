"""Every write: one function, one transaction, one history entry."""
