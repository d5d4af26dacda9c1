def smoothed_rates(rows, alpha):
    """Each word's share of all the words in these rows."""
    per_word = rows.sum(axis=0)
    return (per_word + alpha) / (per_word.sum() + alpha * rows.shape[1])
