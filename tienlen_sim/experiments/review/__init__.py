"""Why a strategy loses: its decisions in a stored run, judged and summed by situation."""
