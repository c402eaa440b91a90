struct Grid<T> {
    let rows: Int, columns: Int
    private var cells: [T]
    init(rows: Int, columns: Int, fill: T) { self.rows = rows; self.columns = columns; cells = Array(repeating: fill, count: rows * columns) }
    subscript(r: Int, c: Int) -> T {
        get { assert(r < rows && c < columns, "off the grid"); return cells[r * columns + c] }
        set { cells[r * columns + c] = newValue }
    }
    static subscript(side n: Int) -> Int { n * n }
}
var g = Grid(rows: 2, columns: 2, fill: 0.0)
g[0, 1] = 1.5; g[1, 0] += 3.25
print(g, Grid<Int>[side: 4])
var board = [[Int]](repeating: [Int](repeating: 0, count: 3), count: 2)
board[1][2] = 7; board[0].append(1); print(board)
