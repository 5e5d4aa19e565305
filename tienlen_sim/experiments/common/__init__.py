"""What every kind of experiment builds on."""
