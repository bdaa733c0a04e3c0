"""The trace viewer. The app and saved pages run the same script on the same data."""
