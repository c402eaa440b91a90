protocol Art { func draw() -> String }
struct Stairs: Art { var n: Int; func draw() -> String { (1...n).map { String(repeating: "#", count: $0) }.joined(separator: "\n") } }
struct Mirrored<T: Art>: Art { var art: T; func draw() -> String { art.draw().split(separator: "\n").reversed().joined(separator: "\n") } }
struct Stacked<A: Art, B: Art>: Art { var a: A; var b: B; func draw() -> String { a.draw() + "\n" + b.draw() } }
func mirror<T: Art>(_ a: T) -> some Art { Mirrored(art: a) }
func arrow() -> some Art { Stacked(a: Stairs(n: 2), b: mirror(Stairs(n: 3))) }
func twice<T>(_ x: T) -> some Collection { [x, x] }
struct Poster { var body: some Art { Stairs(n: 1) } }
func frame(_ a: some Art) { print(a.draw().count) }
print(arrow().draw(), type(of: arrow()), twice(1).count, Poster().body.draw())
let boxed: any Art = arrow(); frame(boxed)
