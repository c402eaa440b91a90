protocol Source { func next() -> Double }
final class Congruential: Source { var last = 42.0
    func next() -> Double { last = (last * 3877 + 29573).truncatingRemainder(dividingBy: 139968); return last / 139968 } }
protocol Referee: AnyObject { func game(_ g: Race, didStart round: Int); func game(_ g: Race, didEnd round: Int); func moved(to: Int) }
class Race { let source: Source = Congruential(); weak var referee: Referee?; var square = 0
    func play() { for r in 1...2 { referee?.game(self, didStart: r); square += Int(source.next() * 6) + 1; referee?.moved(to: square); referee?.game(self, didEnd: r) } } }
class Log: Referee { func game(_ g: Race, didStart round: Int) { print("start", round) }
    func game(_ g: Race, didEnd round: Int) { print("end", round) }
    func moved(to: Int) { print("at", to) }
    deinit { print("log gone") } }
let race = Race(); var log: Log? = Log(); race.referee = log; race.play(); log = nil; race.play(); print(race.square, race.source.next())
