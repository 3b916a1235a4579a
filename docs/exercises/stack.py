"""A matrix stack like OpenGL's. It has no mistakes."""

from math import cos, radians, sin

Matrix = list[list[float]]  # Four rows.


class Stack:
    def __init__(self) -> None:
        self.top: Matrix = [[float(i == j) for j in range(4)] for i in range(4)]
        self.saved: list[Matrix] = []

    def push(self) -> None:
        self.saved.append(self.top)

    def pop(self) -> None:
        self.top = self.saved.pop()

    def multiply(self, matrix: Matrix) -> None:
        columns = list(zip(*matrix))
        self.top = [
            [sum(a * b for a, b in zip(row, column)) for column in columns]
            for row in self.top
        ]

    def translate(self, x: float, y: float, z: float) -> None:
        self.multiply([[1, 0, 0, x], [0, 1, 0, y], [0, 0, 1, z], [0, 0, 0, 1]])

    def rotate_z(self, degrees: float) -> None:
        c, s = cos(radians(degrees)), sin(radians(degrees))
        self.multiply([[c, -s, 0, 0], [s, c, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])

    def draw(self, name: str) -> None:
        """Prints the top, column after column."""
        print(name, *(number for column in zip(*self.top) for number in column))
