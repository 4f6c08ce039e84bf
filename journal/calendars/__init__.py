"""A world's calendar. Dates are labels on days, and no rule reads them."""
