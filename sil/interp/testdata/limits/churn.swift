final class Cell { weak var peer: Cell?; var run: (() -> Int)? }
var table: [Int: Cell] = [:], queue: [Cell] = []
for round in 1...20_000 {
    let cell = Cell()
    cell.peer = table[round - 1]
    cell.run = { [unowned cell] in cell.peer == nil ? 0 : round }
    table[round] = cell
    table[round - 2] = nil
    queue.append(cell)
    if queue.count > 3 { _ = queue[0].run?(); queue.removeFirst() }
    if round == 2_000 || round == 20_000 { print(round) }
}
