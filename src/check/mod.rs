//! Findings about a figure and its motion.
