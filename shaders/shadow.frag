// The shadow map has no colour, so there is nothing to write.

void main() {}
