"""What each command does: it joins the warehouse, the statistics and the stored files."""
