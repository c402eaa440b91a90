struct Card: Hashable {
    enum Suit: Character, CaseIterable { case spades = "♠", hearts = "♡" }
    enum Rank: Int { case two = 2, three, ace
        struct Worth { let low: Int, high: Int? }
        var worth: Worth { self == .ace ? Worth(low: 1, high: 11) : Worth(low: rawValue, high: nil) } }
    let rank: Rank, suit: Suit
}
let hand = Card.Suit.allCases.flatMap { s in [Card.Rank.two, .ace].map { Card(rank: $0, suit: s) } }
print(hand[1], hand[1].rank.worth, hand[2].suit.rawValue, Card.Rank.Worth.self)
var seen: [Card: Int] = [:]; for c in hand + hand.prefix(1) { seen[c, default: 0] += 1 }
print(seen.count, seen[hand[0]]!, hand.firstIndex(of: hand[3])!)
