class Robot { var x = 0
    func move(to p: Int) { x = p }
    func move(by d: Int) { x += d }
    func say(_ n: Int) { print("int", n) }
    func say(_ s: String) { print("text", s) } }
class Crab: Robot { override func move(by d: Int) { super.move(by: -d) }; override func say(_ s: String) { print("click", s) } }
for r in [Robot(), Crab()] { r.move(to: 5); r.move(by: 2); r.say(r.x); r.say("done") }
let c = Crab(); c.move(by: 1); c.move(to: 3); c.say("x"); let f = c.say as (Int) -> Void; f(c.x)
