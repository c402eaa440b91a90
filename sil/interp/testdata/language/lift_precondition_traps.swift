struct Lift { var floor = 0
    mutating func go(_ f: Int) { precondition((0...3).contains(f), "no floor \(f)"); floor = f } }
class Rider { deinit { print("never printed") } }
func ride() { let r = Rider(); var l = Lift(); for f in [1, 3, 4] { l.go(f); print("at", l.floor) }; _ = r }
ride()
