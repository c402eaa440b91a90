func morning() { struct Reading { var place: String; var degrees = 10; let unit = "C" }
    enum Sky { case clear, rain(mm: Int) }
    var r = Reading(place: "pier"); r.degrees += 1; print(r, Sky.rain(mm: 2), Sky.clear) }
func evening(_ tag: Any) { struct Reading { var wind: Double; var gusts: [Int]; init() { wind = 1; gusts = [] } }
    class Station { var tag: Any; init(_ t: Any) { tag = t }; deinit { print("close", tag) } }
    class Buoy: Station { var depth = 3 }
    typealias Pair = (Int, Int)
    var r = Reading(); r.gusts.append(4); let p: [Pair] = [(1, 2)]; print(r, Buoy(tag).depth, p.count) }
morning(); evening("x"); evening(2)
