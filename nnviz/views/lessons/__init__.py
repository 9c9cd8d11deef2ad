"""What slides are made of, besides the views."""
