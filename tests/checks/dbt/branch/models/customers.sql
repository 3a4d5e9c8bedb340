select n as customer_id, 'name ' || n as name from generate_series(0, 3) n
