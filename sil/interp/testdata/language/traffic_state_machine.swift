enum Light { case red, amber(next: Bool), green
    mutating func step() { switch self { case .red: self = .amber(next: true); case .amber(true): self = .green; case .amber: self = .red; case .green: self = .amber(next: false) } }
    static var start: Self { .red } }
var l = Light.start; for _ in 1...4 { l.step(); print(l, terminator: " ") }; print()
struct Point { var x = 0, y = 0; mutating func reset() { self = Point() } }
struct Rect { var origin = Point(), side = 4
    var centre: Point { get { Point(x: origin.x + side / 2, y: origin.y + side / 2) } set { origin = Point(x: newValue.x - side / 2, y: newValue.y - side / 2) } } }
func balance(_ a: inout Int, _ b: inout Int) { let s = a + b; a = s / 2; b = s - a }
var r = Rect(); r.centre.x += 10; func run() { var p = (hp: 9, mp: 2); balance(&p.hp, &p.mp); print(p) }; run(); print(r); r.origin.reset(); print(r.centre)
func ~= (f: (Int) -> Bool, n: Int) -> Bool { f(n) }
func even(_ n: Int) -> Bool { n % 2 == 0 }
switch 4 { case even: print("even"); default: print("odd") }
