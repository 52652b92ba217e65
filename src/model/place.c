#include "model/place.h"

int32_t lf_places_add(lf_places *places, const lf_place *place)
{
    places->scratch.size = 0;
    lf_place_pack(&places->scratch, place);
    int32_t number = lf_intern(&places->packed, lf_buffer_span(&places->scratch));
    if ((size_t)number == places->list.count) {
        lf_span kept = places->packed.keys.items[number];
        LF_PUSH(places->list, lf_place_unpack(&kept));
    }
    return number;
}

void lf_places_free(lf_places *places)
{
    free(places->list.items);
    lf_interner_free(&places->packed);
    lf_buffer_free(&places->scratch);
    *places = (lf_places){0};
}

void lf_place_pack(lf_buffer *message, const lf_place *place)
{
    int32_t numbers[] = {place->first_line, place->last_line, place->partial,
                         (int32_t)place->level};
    LF_PACK(message, numbers);
    lf_pack_text(message, place->module);
    lf_pack_text(message, place->folder);
    lf_pack_text(message, place->file);
    lf_pack_text(message, place->regions);
    lf_pack_text(message, place->symbol);
}

lf_place lf_place_unpack(lf_span *message)
{
    int32_t numbers[4];
    LF_UNPACK(message, numbers);
    lf_place place = {.first_line = numbers[0],
                      .last_line = numbers[1],
                      .partial = numbers[2],
                      .level = (lf_level)numbers[3]};
    place.module = lf_unpack_text(message);
    place.folder = lf_unpack_text(message);
    place.file = lf_unpack_text(message);
    place.regions = lf_unpack_text(message);
    place.symbol = lf_unpack_text(message);
    return place;
}
