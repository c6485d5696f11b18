"""Real-time uses, over Lab Streaming Layer."""
