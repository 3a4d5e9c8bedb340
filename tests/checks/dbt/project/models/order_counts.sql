select customer_id, count(*) as orders from {{ ref('priced') }} group by 1
