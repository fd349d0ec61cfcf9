"""Look at a picture in several ways, until a pair of hands shows."""

from dataclasses import replace

from .hands import Hand, find_hands, is_part_of
from .likeness import is_hand, is_partner, palm_c
from .neck import Neck
from .outline import length
from .pixels import Pixels
from .silhouette import Silhouette, silhouettes

PRINT_WARMTH = 0.7  # the most that a handprint keeps of a hand's contrast with the table


def search(small_c: Pixels) -> tuple[Silhouette | None, list[Hand]]:
    """Give the silhouette that best shows bare skin, and the hands, the most convincing first."""
    best, settled = None, False
    hands: list[Hand] = []
    shapes: list[Hand] = []
    for silhouette in silhouettes(small_c):
        found = find_hands(silhouette, hands)
        shapes += found
        for hand in found:
            rivals = [other for other in hands if is_part_of(hand, other)]
            improves = hand.wrist.has_arm and all(_yields(other, hand) for other in rivals)
            if (improves or not rivals) and is_hand(silhouette, hand):
                hands = [other for other in hands if other not in rivals] + [hand]
        if best is None or (hands and not settled and silhouette.bare):
            best = silhouette
        settled = bool(hands)
        hands = _without_prints(best, hands)
        if sum(hand.wrist.has_arm for hand in hands) >= 2:
            break
    if best and len(hands) == 1:
        apart = [shape for shape in shapes if not is_part_of(shape, hands[0])]
        partners = [shape for shape in apart if is_partner(best, shape, hands[0])]
        hands += sorted(partners, key=lambda hand: not hand.wrist.has_arm)[:1]
    if len(hands) == 2:
        hands = [_measured_by(*hands), _measured_by(*hands[::-1])]
    return best, sorted(hands, key=lambda hand: -hand.evidence)


def _measured_by(hand: Hand, other: Hand) -> Hand:
    """Put a hidden wrist as far from its fingertips as the other hand's is, and as wide."""
    if hand.wrist.forearm_px or not other.wrist.has_arm or len(other.digits) < 3:
        return hand
    own_px, other_px = (
        max(length(digit.tip_xy - each.wrist.centre_xy) for digit in each.digits)
        for each in (hand, other)
    )
    if not 0.9 * own_px < other_px < 1.5 * own_px:
        return hand
    centre_xy = hand.wrist.centre_xy - (other_px - own_px) * hand.wrist.direction_xy
    return replace(hand, wrist=Neck(centre_xy, other.wrist.width_px, hand.wrist.direction_xy))


def _yields(found: Hand, new: Hand) -> bool:
    """A wrist that was placed without its arm gives way to a fuller view of the same hand."""
    same_way = found.wrist.direction_xy @ new.wrist.direction_xy > 0.5
    return bool(same_way and not found.wrist.has_arm and new.radius_px > 0.7 * found.radius_px)


def _without_prints(silhouette: Silhouette, hands: list[Hand]) -> list[Hand]:
    """Leave out a hand that is much cooler than another and has no arm."""
    contrasts_c = [palm_c(silhouette, hand) - silhouette.table_c for hand in hands]
    return [
        hand
        for hand, contrast_c in zip(hands, contrasts_c, strict=True)
        if contrast_c >= PRINT_WARMTH * max(contrasts_c)
        or (hand.wrist.has_arm and hand.wrist.forearm_px > 0.6 * hand.wrist.width_px)
    ]
