/* The product of one query with each key, as in a language model's attention. A work-item walks along its own key. */
kernel void attention_scores(global float *scores, global const float *keys, global const float *query, int length,
                             float scale)
{
    int key = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < length; k++)
        sum += keys[key * length + k] * query[k];
    scores[key] = sum * scale;
}
