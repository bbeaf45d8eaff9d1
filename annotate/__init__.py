"""The Django app: who did what to which document."""
