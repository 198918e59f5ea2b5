/* Levenshtein's distance from each word to one pattern, with a row of the table in a private array. */
#define LONGEST 64

kernel void edit_distance(global int *distances, global const uchar *words, global const uchar *pattern, int count,
                          int length)
{
    int word = get_global_id(0), row[LONGEST + 1];
    for (int x = 0; x <= length; x++)
        row[x] = x;
    for (int y = 0; y < length; y++) {
        uchar letter = words[y * count + word];
        int diagonal = row[0];
        row[0] = y + 1;
        for (int x = 1; x <= length; x++) {
            int above = row[x];
            row[x] = min(min(above, row[x - 1]) + 1, diagonal + (letter != pattern[x - 1]));
            diagonal = above;
        }
    }
    distances[word] = row[length];
}
